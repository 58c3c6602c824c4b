#include "servecommand.h"

int main(int argc, char **argv)
{
    return es::cli::runProgram(argc, argv, "envhost", "Serves one native OpenEnv environment.",
                               es::cli::declareServe);
}
