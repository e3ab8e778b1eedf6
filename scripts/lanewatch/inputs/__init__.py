"""What is audited: stores are opened and loaded, and source trees are scanned."""
