/* What mpitap_plugin.h leaves in a plugin that was built for an MPI of another family. */
const char mpitap_plugin_mpi[] = "Another MPI";

int mpitap_plugin_init(void *plugin) { return !plugin; }
