"""Made-up invoices with exact labels, composed from independent random choices."""

from layoutgraph.training.synthetic.generator import SyntheticDocument, generate
from layoutgraph.training.synthetic.render import write

__all__ = ["SyntheticDocument", "generate", "write"]
