"""What the operator sees and changes in the dashboard. The web adapter only routes requests here."""
