"""First-run set-up of a checkout, and the self-contained bundles."""
