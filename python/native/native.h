/* klynge._native: Python's objects in, the library without the GIL, Python's objects out.
 * klynge/_native.pyi has the signatures, and the classes around them are written in Python. */
#ifndef KL_NATIVE_H
#define KL_NATIVE_H

#define Py_LIMITED_API 0x030B0000 /* one binary serves CPython 3.11 and all later ones */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdio.h>
#include <stdlib.h>

#include "input/options.h"
#include "output/answer.h"

/* ---- call.c ---- */

/* One stay in the library. Between kl_enter() and kl_leave() no Python object may be touched. */
typedef struct {
    klynge_context *context; /* lent, with default parameters and no documents */
    kl_reader reader;
    kl_setting_list settings;
    kl_error error;
    bool large; /* then the context's memory is given back afterwards */

    PyThreadState *thread;
    double next_look_ms; /* for signals */
    kl_buffer notes;     /* each ends in NUL */
} kl_stay;

/* Releases the GIL and reads `parameters`, a JSON object. Leave after a failure too. */
bool kl_enter(kl_stay *stay, const char *parameters);

/* Takes the GIL and turns notes into warnings. False, with an exception, if anything failed. */
bool kl_leave(kl_stay *stay);

bool kl_check(kl_stay *stay, const klynge_context *context, klynge_status status);

/* Always false. */
bool kl_raise(const kl_error *error);

/* ---- Objects ---- */

/* The names of capsules. */
#define KL_DOCUMENTS "klynge.documents"

/* What is not UTF-8 becomes U+FFFD. */
static inline PyObject *kl_to_str(klynge_text text) {
    return PyUnicode_DecodeUTF8(text.length ? text.bytes : "", (Py_ssize_t)text.length, "replace");
}

/* A list of make(items, 0), make(items, 1) and so on. */
typedef PyObject *kl_item_maker(const void *items, size_t index);
PyObject *kl_to_list(const void *items, size_t count, kl_item_maker *make);

/* The arguments of Result._from_native(). */
PyObject *kl_to_result(const kl_answer *answer);
PyObject *kl_to_hits(const klynge_hits *hits);

/* ---- The module's functions ---- */

typedef PyObject *kl_function(PyObject *module, PyObject *arguments);
kl_function kl_py_hold_fork, kl_py_release_fork;
kl_function kl_py_read_objects, kl_py_read_file, kl_py_field_names, kl_py_plain;
kl_function kl_py_cluster, kl_py_assign, kl_py_decode_model, kl_py_write_file, kl_py_parameters;
kl_function kl_py_open_index, kl_py_search, kl_py_terms, kl_py_check_index;
kl_function kl_py_open_writer, kl_py_put_documents, kl_py_put_file, kl_py_delete, kl_py_commit;

#endif
