"""OZR, version 1.1, by Oz Browning."""
