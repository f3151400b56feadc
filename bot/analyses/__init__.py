"""What the grammar plans «где я теряю деньги» with."""
