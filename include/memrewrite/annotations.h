/* The annotations, as a compiler sees them before they are rewritten. */
