"""An import from its files to its receipt: `files` reads them, and `ledger` keeps them."""
