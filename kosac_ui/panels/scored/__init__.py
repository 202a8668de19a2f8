"""Score a file: its findings, trends, groups and topics, with every figure one click from its quotes."""
