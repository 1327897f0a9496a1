"""What both kinds of character share."""
