"""The Data panel: see the table, check its health, and fix it up."""
