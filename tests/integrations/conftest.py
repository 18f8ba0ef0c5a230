import os

# Read when the frameworks are imported.
os.environ |= {"HAYSTACK_TELEMETRY_ENABLED": "false", "LANGSMITH_TRACING": "false", "RAY_USAGE_STATS_ENABLED": "0"}
