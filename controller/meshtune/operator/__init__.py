"""The Study resource: its definition, and the operator that gives each Study a controller Job."""
