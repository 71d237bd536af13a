/* The way into the library and back: the GIL, warm contexts, Ctrl-C, fork, and exceptions. */
#include "native.h"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "input/json/json.h"

enum { MOST_IDLE_CONTEXTS = 4, MS_BETWEEN_LOOKS = 50 };

/* A context that has run before knows the stems and has its memory. The GIL guards these. */
static klynge_context *idle[MOST_IDLE_CONTEXTS];
static size_t idle_count;

/* ---- Fork ---- */

/* Each stay holds this for reading and a fork for writing, so that no child inherits a lock of the
 * library's, or of ICU's, from a thread that it lacks. Nobody waits for it with the GIL. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

PyObject *kl_py_hold_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyThreadState *thread = PyEval_SaveThread();
    pthread_rwlock_wrlock(&gate);
    omp_pause_resource_all(omp_pause_soft); /* or the child would wait for the parent's workers */
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

PyObject *kl_py_release_fork(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int in_child = 0;
    if (!PyArg_ParseTuple(arguments, "p", &in_child))
        return NULL;
    if (in_child)
        gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    else
        pthread_rwlock_unlock(&gate);
    Py_RETURN_NONE;
}

static void release_gil(kl_stay *stay) {
    stay->thread = PyEval_SaveThread();
    pthread_rwlock_rdlock(&gate);
    stay->next_look_ms = kl_now_ms() + MS_BETWEEN_LOOKS;
}

static void take_gil(const kl_stay *stay) {
    pthread_rwlock_unlock(&gate);
    PyEval_RestoreThread(stay->thread);
}

/* ---- Callbacks ---- */

/* Python runs signal handlers on the main thread only. What one raises stays set for kl_leave(). */
static bool look_for_signals(void *user, const char *Py_UNUSED(stage), double Py_UNUSED(done)) {
    kl_stay *stay = user;
    if (stay->error.status == KLYNGE_CANCELLED)
        return false;
    if (kl_now_ms() < stay->next_look_ms || gettid() != getpid())
        return true;
    take_gil(stay);
    bool raised = PyErr_CheckSignals();
    release_gil(stay);
    return !raised || kl_fail(&stay->error, KLYNGE_CANCELLED, "interrupted");
}

static void keep_note(void *user, const char *message) {
    kl_put(&((kl_stay *)user)->notes, message, strlen(message) + 1);
}

/* ---- Exceptions and warnings ---- */

static PyObject *error_class(const char *name) {
    PyObject *errors = PyImport_ImportModule("klynge._errors");
    PyObject *found = errors ? PyObject_GetAttrString(errors, name) : NULL;
    Py_XDECREF(errors);
    return found;
}

bool kl_raise(const kl_error *error) {
    static const char *const names[] = {
        [KLYNGE_BAD_INPUT] = "InputError", [KLYNGE_BAD_PARAMETER] = "ParameterError",
        [KLYNGE_TOO_LARGE] = "LimitError", [KLYNGE_IO_ERROR] = "FileError",
        [KLYNGE_DAMAGED] = "DamagedError", [KLYNGE_CANCELLED] = "Error",
    };
    if (PyErr_Occurred())
        return false;
    if (error->status == KLYNGE_NO_MEMORY)
        return PyErr_NoMemory();
    PyObject *class = error_class(names[error->status]);
    if (class)
        PyErr_Format(class, "%s", error->message);
    Py_XDECREF(class);
    return false;
}

static bool warn(const kl_buffer *notes) {
    enum { CALLER_OF_THE_API = 3 };
    PyObject *class = notes->count ? error_class("InputWarning") : NULL;
    for (size_t at = 0; class && at < notes->count; at += strlen(notes->items + at) + 1)
        if (PyErr_WarnFormat(class, CALLER_OF_THE_API, "%s", notes->items + at))
            break;
    Py_XDECREF(class);
    return !PyErr_Occurred();
}

/* ---- A stay ---- */

static bool read_parameters(kl_stay *stay, const char *parameters) {
    kl_json json;
    bool read = kl_json_open(&json, &stay->error);
    if (read) {
        kl_json_start(&json, kl_text_of(parameters), (kl_place){"parameters", 0});
        read = kl_json_read_parameters(&json, &stay->settings);
    }
    kl_json_close(&json);
    /* They are the caller's own, as options are, and no part of the input. */
    if (stay->error.status == KLYNGE_BAD_INPUT)
        stay->error.status = KLYNGE_BAD_PARAMETER;
    for (size_t i = 0; i < stay->settings.count; i++)
        stay->settings.items[i].place = (kl_place){0};
    return read;
}

bool kl_enter(kl_stay *stay, const char *parameters) {
    *stay = (kl_stay){.context = idle_count ? idle[--idle_count] : klynge_new(),
                      .reader = {.note = keep_note, .progress = look_for_signals, .user = stay}};
    release_gil(stay);
    if (!stay->context)
        return kl_fail_memory(&stay->error);
    klynge_on_progress(stay->context, look_for_signals, stay);
    if (parameters && !read_parameters(stay, parameters))
        return false;
    const char *threads = kl_setting_value(&stay->settings, "threads");
    stay->reader.threads = threads ? (int)KL_MAX(KL_MIN(strtol(threads, NULL, 10), 64), 0) : 0;
    return true;
}

bool kl_leave(kl_stay *stay) {
    kl_setting_list_free(&stay->settings);
    if (stay->large) {
        klynge_free(stay->context);
        stay->context = NULL;
    } else if (stay->context) {
        klynge_clear(stay->context);
        klynge_reset(stay->context);
    }
    take_gil(stay);
    if (stay->context && idle_count < MOST_IDLE_CONTEXTS)
        idle[idle_count++] = stay->context;
    else
        klynge_free(stay->context);
    bool succeeded = stay->error.status ? kl_raise(&stay->error) : warn(&stay->notes);
    kl_buffer_free(&stay->notes);
    return succeeded;
}

bool kl_check(kl_stay *stay, const klynge_context *context, klynge_status status) {
    return status == KLYNGE_OK || kl_fail(&stay->error, status, "%s", klynge_message(context));
}
