"""The archive and its codec. Each stored type registers its own name, checks and former forms."""
