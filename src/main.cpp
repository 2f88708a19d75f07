#include "sombrero/cli/execute.h"

int main(int argc, char** argv) { return sombrero::cli::execute(argc, argv); }
