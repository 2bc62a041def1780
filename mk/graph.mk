# LIBSVM, for the walk kernels' classifier. libhdlab reaches nothing that needs it.

CLI_LIBS += -lsvm
