#include "native.h"

#define FUNCTION(name, form)                                                                       \
    { #name, kl_py_##name, form, NULL }

static PyMethodDef functions[] = {
    FUNCTION(hold_fork, METH_NOARGS),
    FUNCTION(release_fork, METH_VARARGS),
    FUNCTION(read_objects, METH_VARARGS),
    FUNCTION(read_file, METH_VARARGS),
    FUNCTION(field_names, METH_O),
    FUNCTION(cluster, METH_VARARGS),
    FUNCTION(assign, METH_VARARGS),
    FUNCTION(decode_model, METH_VARARGS),
    FUNCTION(write_file, METH_VARARGS),
    FUNCTION(parameters, METH_NOARGS),
    FUNCTION(open_index, METH_VARARGS),
    FUNCTION(search, METH_VARARGS),
    FUNCTION(terms, METH_VARARGS),
    FUNCTION(check_index, METH_O),
    FUNCTION(open_writer, METH_VARARGS),
    FUNCTION(put_documents, METH_VARARGS),
    FUNCTION(put_file, METH_VARARGS),
    FUNCTION(delete, METH_VARARGS),
    FUNCTION(commit, METH_VARARGS),
    FUNCTION(plain, METH_VARARGS),
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "klynge._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VERSION", KLYNGE_VERSION) ||
                   PyModule_AddStringConstant(module, "READER_SETTINGS", KL_READER_SETTINGS)))
        Py_CLEAR(module);
    return module;
}
