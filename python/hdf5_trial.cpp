// Test-reads an HDF5 file before the interpreter does, so that a corrupt file crashes only this process.

#include "io/hdf5/hdf5_trial.h"

int main(int argc, char** argv) { return sombrero::io::Hdf5Trials::serve({argv, argv + argc}) ? 0 : 2; }
