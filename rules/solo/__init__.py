"""OZR with no referee. All of these procedures are ours."""
