#include "cluster/settings.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "cluster/parameters.h"

static bool set_flag(const klynge_parameter *parameter, const char *value, bool *flag,
                     kl_error *error) {
    if (strcasecmp(value, "true") != 0 && strcasecmp(value, "false") != 0)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "%s: '%s' is neither true nor false",
                       parameter->name, value);
    *flag = !strcasecmp(value, "true");
    return true;
}

static bool set_number(const klynge_parameter *parameter, const char *value, void *member,
                       kl_error *error) {
    bool whole = parameter->type == KLYNGE_INTEGER;
    double number = 0;
    if (!kl_parse_real(value, &number) || number < parameter->least || number > parameter->most ||
        (whole && number != floor(number)))
        return kl_fail(error, KLYNGE_BAD_PARAMETER,
                       "%s: '%s' is not a %snumber from %.10g to %.10g", parameter->name, value,
                       whole ? "whole " : "", parameter->least, parameter->most);
    if (whole)
        *(int *)member = (int)number;
    else
        *(double *)member = number;
    return true;
}

static bool set_choice(const klynge_parameter *parameter, const char *value, int *choice,
                       kl_error *error) {
    klynge_text known;
    for (int position = 0; (known = kl_choice_at(parameter, position)).length; position++) {
        if (strlen(value) == known.length && !strncasecmp(known.bytes, value, known.length)) {
            *choice = position;
            return true;
        }
    }
    return kl_fail(error, KLYNGE_BAD_PARAMETER, "%s: '%s' is not one of %s", parameter->name, value,
                   parameter->choices);
}

/* A string at its default is NULL, so that a reset allocates nothing and cannot fail. */
static bool set_text(const klynge_parameter *parameter, const char *value, void *member,
                     kl_error *error) {
    kl_entries *list = parameter->type == KLYNGE_LIST ? member : NULL;
    char *copy = !list || KL_RESERVE(list, 1) ? strdup(value) : NULL;
    if (!copy)
        return kl_fail_memory(error);
    if (list) {
        list->items[list->count++] = copy;
    } else {
        free(*(char **)member);
        *(char **)member = copy;
    }
    return true;
}

bool kl_set_parameter(void *settings, const kl_parameter *parameter, const char *value,
                      kl_error *error) {
    void *member = (char *)settings + parameter->offset;
    switch (parameter->shown.type) {
    case KLYNGE_FLAG:
        return set_flag(&parameter->shown, value, member, error);
    case KLYNGE_INTEGER:
    case KLYNGE_REAL:
        return set_number(&parameter->shown, value, member, error);
    case KLYNGE_CHOICE:
        return set_choice(&parameter->shown, value, member, error);
    default:
        return (!parameter->check || parameter->check(value, error)) &&
               set_text(&parameter->shown, value, member, error);
    }
}

bool kl_settings_set(kl_settings *settings, const char *name, const char *value, kl_error *error) {
    const kl_parameter *parameter = kl_parameter_named(name);
    if (!parameter)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "there is no parameter '%s'", name);
    return kl_set_parameter(settings, parameter, value, error);
}

void kl_settings_reset(kl_settings *settings) {
    const kl_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = kl_parameter_at(i)); i++) {
        void *member = (char *)settings + parameter->offset;
        if (parameter->shown.type == KLYNGE_STRING) {
            free(*(char **)member);
            *(char **)member = NULL;
        } else if (parameter->shown.type == KLYNGE_LIST) {
            kl_entries *list = member;
            while (list->count)
                free(list->items[--list->count]);
            free(list->items);
            *list = (kl_entries){0};
        } else {
            kl_set_parameter(settings, parameter, parameter->shown.initial, &(kl_error){0});
        }
    }
}
