"""What a referee prepares, and the party explores."""
