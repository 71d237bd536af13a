#include "output/parameters.h"

#include "base/number.h"
#include "input/scan.h"
#include "output/escape.h"

enum { PAGE_WIDTH = 96, INDENT = 4 };

static const char *const type_names[] = {
    [KLYNGE_FLAG] = "flag",     [KLYNGE_INTEGER] = "integer", [KLYNGE_REAL] = "real",
    [KLYNGE_CHOICE] = "choice", [KLYNGE_STRING] = "text",     [KLYNGE_LIST] = "list",
};

/* Bisecting k-means splits by k-means, and so takes its parameters too. */
static bool applies(const klynge_parameter *parameter, const char *algorithm) {
    klynge_text rest = kl_text_of(parameter->name);
    klynge_text owner = kl_take_until(&rest, '.');
    return !algorithm || !rest.length || kl_name_among(owner, algorithm) ||
           (kl_name_among(owner, "kmeans") && kl_name_among(kl_text_of(algorithm), "bisecting"));
}

static bool has_range(const klynge_parameter *parameter) {
    return parameter->type == KLYNGE_INTEGER || parameter->type == KLYNGE_REAL;
}

static bool has_default(const klynge_parameter *parameter) {
    return parameter->initial && *parameter->initial;
}

void kl_put_wrapped(kl_buffer *out, const char *text, int indent) {
    size_t used = 0;
    for (klynge_text rest = kl_text_of(text); rest.length;) {
        klynge_text word = kl_take_until(&rest, ' ');
        if (used && (size_t)indent + used + 1 + word.length > PAGE_WIDTH) {
            kl_put_format(out, "\n%*s", indent, "");
            used = 0;
        }
        kl_put(out, " ", used > 0);
        kl_put(out, word.bytes, word.length);
        used += (used > 0) + word.length;
    }
    kl_put_string(out, "\n");
}

void kl_write_parameters_text(kl_buffer *out, const char *algorithm) {
    const klynge_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = klynge_parameter_at(i)); i++) {
        if (!applies(parameter, algorithm))
            continue;
        kl_put_format(out, "%s: %s", parameter->name,
                      parameter->type == KLYNGE_CHOICE ? parameter->choices
                                                       : type_names[parameter->type]);
        if (has_range(parameter))
            kl_put_format(out, " from %.15g to %.15g", parameter->least, parameter->most);
        if (has_default(parameter))
            kl_put_format(out, " (default %s)", parameter->initial);
        kl_put_format(out, "\n%*s", INDENT, "");
        kl_put_wrapped(out, parameter->meaning, INDENT);
    }
}

static void put_default(kl_buffer *out, const klynge_parameter *parameter) {
    double number = 0;
    if (parameter->type == KLYNGE_LIST)
        kl_put_string(out, "[]");
    else if (parameter->type == KLYNGE_FLAG)
        kl_put_string(out, parameter->initial);
    else if (has_range(parameter) && kl_parse_real(parameter->initial, &number))
        kl_put_format(out, "%.15g", number);
    else
        kl_put_json_string(out, kl_text_of(has_default(parameter) ? parameter->initial : ""));
}

static void put_choices(kl_buffer *out, const char *choices) {
    kl_put_string(out, ",\"choices\":[");
    for (klynge_text rest = kl_text_of(choices); rest.length;) {
        kl_put_json_string(out, kl_take_until(&rest, '|'));
        kl_put_string(out, rest.length ? "," : "]");
    }
}

void kl_write_parameters_json(kl_buffer *out, const char *algorithm) {
    const char *separator = "";
    const klynge_parameter *parameter = NULL;
    kl_put_string(out, "[");
    for (size_t i = 0; (parameter = klynge_parameter_at(i)); i++) {
        if (!applies(parameter, algorithm))
            continue;
        kl_put_format(out, "%s{\"name\":\"%s\",\"type\":\"%s\",\"default\":", separator,
                      parameter->name, type_names[parameter->type]);
        put_default(out, parameter);
        if (has_range(parameter))
            kl_put_format(out, ",\"least\":%.15g,\"most\":%.15g", parameter->least,
                          parameter->most);
        if (parameter->type == KLYNGE_CHOICE)
            put_choices(out, parameter->choices);
        kl_put_string(out, ",\"meaning\":");
        kl_put_json_string(out, kl_text_of(parameter->meaning));
        kl_put_string(out, "}");
        separator = ",";
    }
    kl_put_string(out, "]\n");
}
