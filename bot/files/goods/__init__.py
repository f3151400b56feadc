"""Tables of goods: product lists, cost sheets, tables of codes, stock reports and purchases."""
