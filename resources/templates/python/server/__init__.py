"""The server's side of Template Name."""
