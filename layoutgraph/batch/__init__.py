"""Many files: finding them, reading them side by side, and a result folder that a stopped run can go on in."""
