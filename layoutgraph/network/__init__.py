"""The graph network: its torch-geometric definition, its export, and the runtime that needs no torch."""
