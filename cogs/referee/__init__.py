"""What a referee runs at the table: calls, encounters, time and the party."""
