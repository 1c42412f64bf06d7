"""Makes each registry peer follow the peer protocol. These run in the peers' own environment."""
