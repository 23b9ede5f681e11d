struct misspelt {
  int count;
  MR_ARRAY(cuont) int *cells;
};
