#include "cli/cli.h"

#include <getopt.h>
#include <stdlib.h>

typedef enum option_kind { ONCE, REPEATED, SWITCH } option_kind;

#define AT(member) offsetof(command_line, member)

static const struct known_option {
    const char *name;
    char letter;
    option_kind kind;
    size_t offset;
    unsigned group;
} known[] = {
    {"set", 's', REPEATED, AT(settings), TAKES_VALUES},
    {"config", 'c', REPEATED, AT(config_files), TAKES_VALUES},
    {"include-dir", 'I', REPEATED, AT(include_dirs), TAKES_SOURCE},
    {"flag", 0, REPEATED, AT(flags), TAKES_SOURCE},
    {"link", 0, REPEATED, AT(links), TAKES_SOURCE},
    {"lto", 0, SWITCH, AT(lto), TAKES_SOURCE},
    {"kernel", 0, ONCE, AT(kernel), TAKES_SOURCE},
    {"line-info", 0, SWITCH, AT(line_info), TAKES_SOURCE},
    {"arch", 0, ONCE, AT(arch), TAKES_ARCH},
    {"output", 'o', ONCE, AT(output), TAKES_OUTPUT},
    {"size", 0, ONCE, AT(size), TAKES_LAUNCH},
    {"block", 0, ONCE, AT(block), TAKES_LAUNCH},
    {"tile", 0, ONCE, AT(tile), TAKES_LAUNCH},
    {"grid", 0, ONCE, AT(grid), TAKES_LAUNCH},
    {"shared", 0, ONCE, AT(shared), TAKES_LAUNCH},
    {"cluster", 0, ONCE, AT(cluster), TAKES_LAUNCH},
    {"cooperative", 0, SWITCH, AT(cooperative), TAKES_LAUNCH},
    {"try", 0, REPEATED, AT(choices), TAKES_SPACE},
    {"where", 0, REPEATED, AT(conditions), TAKES_SPACE},
    {"answer", 0, REPEATED, AT(answers), TAKES_SPACE},
    {"tolerance", 0, ONCE, AT(tolerance), TAKES_SPACE},
    {"budget", 0, ONCE, AT(budget), TAKES_SEARCH},
    {"strategy", 0, ONCE, AT(strategy), TAKES_SEARCH},
    {"seed", 0, ONCE, AT(seed), TAKES_SEARCH},
    {"timeout", 0, ONCE, AT(timeout), TAKES_SEARCH},
    {"warm-cache", 0, SWITCH, AT(warm_cache), TAKES_SEARCH},
    {"afresh", 0, SWITCH, AT(afresh), TAKES_SEARCH},
    {"report", 0, ONCE, AT(report), TAKES_SEARCH},
    {"t4", 0, ONCE, AT(t4), TAKES_SEARCH},
    {"tune", 0, SWITCH, AT(tune), TAKES_TUNE},
    {"help", 'h', SWITCH, AT(help), 0},
};

enum { KNOWN_COUNT = sizeof known / sizeof *known, LIST_COUNT = 9, OPERAND = 1, FIRST_CODE = 256 };

static int code_of(const struct known_option *option) {
    return option->letter ? option->letter : FIRST_CODE + (int)(option - known);
}

static void append(word_list *list, const char *word) {
    list->words[list->count++] = word;
}

static bool take(command_line *line, int code, const char *command, unsigned accepted,
                 gpuspec_error **err) {
    const struct known_option *option = known;
    while (code_of(option) != code)
        option++;
    void *member = (char *)line + option->offset;
    if (option->group & ~accepted)
        return misused(err, "%s takes no --%s", command, option->name);
    if (option->kind == REPEATED)
        append(member, optarg);
    else if (option->kind == SWITCH)
        *(bool *)member = true;
    else if (*(const char **)member)
        return misused(err, "--%s is given twice", option->name);
    else
        *(const char **)member = optarg;
    return true;
}

bool command_line_parse(command_line *line, int argc, char **argv, unsigned accepted,
                        gpuspec_error **err) {
    *line = (command_line){0};
    word_list *lists[LIST_COUNT] = {&line->operands,     &line->settings,   &line->config_files,
                                    &line->include_dirs, &line->flags,      &line->links,
                                    &line->choices,      &line->conditions, &line->answers};
    const char **room = calloc(LIST_COUNT * (size_t)argc, sizeof *room);
    if (!room)
        return out_of_memory(err);
    for (size_t i = 0; i < LIST_COUNT; i++)
        lists[i]->words = room + i * (size_t)argc;
    struct option long_options[KNOWN_COUNT + 1] = {{0}};
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        long_options[i] = (struct option){known[i].name,
                                          known[i].kind == SWITCH ? no_argument : required_argument,
                                          NULL, code_of(&known[i])};
    for (int code; (code = getopt_long(argc, argv, "-:s:c:I:o:h", long_options, NULL)) != -1;) {
        if (code == '?' && optopt > ' ' &&
            optopt < FIRST_CODE) /* within a word, optind has not moved */
            return misused(err, "-%c is not an option", optopt);
        if (code == '?' || code == ':')
            return misused(err, code == '?' ? "%s is not an option" : "%s needs a value",
                           argv[optind - 1]);
        if (code == OPERAND)
            append(&line->operands, optarg);
        else if (!take(line, code, argv[0], accepted, err))
            return false;
    }
    while (optind < argc)
        append(&line->operands, argv[optind++]);
    return true;
}

void command_line_free(command_line *line) {
    free(line->operands.words);
}

int parse_extents(const char *text, char separator, int64_t *extents, int most,
                  gpuspec_error **err) {
    int count = 0;
    for (const char *at = text; *at; count++) {
        char *end;
        long long extent = strtoll(at, &end, 10);
        if (end == at || extent < 0 || extent == LLONG_MAX || count == most ||
            (*end && (*end != separator || !end[1]))) {
            gpuspec_error_set(err, GPUSPEC_ERROR_USAGE,
                              "\"%s\" is not up to %d whole numbers with '%c' between them", text,
                              most, separator);
            return -1;
        }
        extents[count] = extent;
        at = *end ? end + 1 : end;
    }
    return count;
}
