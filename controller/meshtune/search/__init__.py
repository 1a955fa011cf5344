"""Search methods: each answers what a free worker should do next."""
