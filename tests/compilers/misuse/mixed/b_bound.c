extern double step;
int counts[8]; // warn: type-layout
float level; // warn: type-layout
struct range { int low, high; } limits; // warn O0: type-layout
double next(double t) { return t + step; }
