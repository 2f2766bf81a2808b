/* Text to a query, by precedence climbing. After the first mistake, nothing more is read. */
#include "query.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum kind { QUANTITY, CONDITION };

static const struct rule {
    const char *spelling;
    enum op op;
    int precedence;
    enum kind takes, gives;
} rules[] = {
    {"or", OR, 1, CONDITION, CONDITION},      {"and", AND, 2, CONDITION, CONDITION},
    {"not", NOT, 3, CONDITION, CONDITION},    {"<", LESS, 4, QUANTITY, CONDITION},
    {"<=", AT_MOST, 4, QUANTITY, CONDITION},  {">", GREATER, 4, QUANTITY, CONDITION},
    {">=", AT_LEAST, 4, QUANTITY, CONDITION}, {"==", EQUAL, 4, QUANTITY, CONDITION},
    {"!=", UNEQUAL, 4, QUANTITY, CONDITION},  {"+", ADD, 5, QUANTITY, QUANTITY},
    {"-", SUBTRACT, 5, QUANTITY, QUANTITY},   {"*", MULTIPLY, 6, QUANTITY, QUANTITY},
    {"/", DIVIDE, 6, QUANTITY, QUANTITY},     {"-", NEGATE, 7, QUANTITY, QUANTITY},
};

struct parser {
    const char *text;
    const char *token; /* the next one; at the end, or after a mistake, its length is 0 */
    size_t length;
    int nesting;
    struct query *query;
    gpuspec_error **err;
};

static void fail(struct parser *p, const char *where, const char *why) {
    const char *line = where;
    while (line > p->text && line[-1] != '\n')
        line--;
    gpuspec_error_set(p->err, GPUSPEC_ERROR_USAGE, "at character %td: %s\n  %.*s\n  %*s^",
                      where - p->text + 1, why, (int)strcspn(line, "\n"), line, (int)(where - line),
                      "");
    p->token += strlen(p->token);
    p->length = 0;
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool starts_number(const char *text) {
    return isdigit((unsigned char)*text) || *text == '.';
}

static size_t token_length(const char *token) {
    if (!is_in_word(*token))
        return !*token ? 0 : strchr("<>=!", *token) && token[1] == '=' ? 2 : 1;
    size_t length = 1;
    while (is_in_word(token[length]) || (starts_number(token) && strchr("eE", token[length - 1]) &&
                                         (token[length] == '-' || token[length] == '+')))
        length++;
    return length;
}

static void advance(struct parser *p) {
    p->token += p->length;
    p->token += strspn(p->token, " \t\r\n");
    p->length = token_length(p->token);
}

static bool looks_at(const struct parser *p, const char *spelling) {
    return strlen(spelling) == p->length && memcmp(p->token, spelling, p->length) == 0;
}

static const struct rule *operator_ahead(const struct parser *p, int operands) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (operand_count(rules[i].op) == operands && looks_at(p, rules[i].spelling))
            return &rules[i];
    return NULL;
}

static void add(struct parser *p, struct node node) {
    if (p->query->count == MAX_NODES)
        fail(p, p->token, "the query is too long");
    else
        p->query->nodes[p->query->count++] = node;
}

static void require(struct parser *p, const char *start, enum kind found, enum kind wanted) {
    if (found != wanted)
        fail(p, start,
             wanted == CONDITION ? "expected a condition, but this is a number"
                                 : "expected a number, but this is a condition");
}

static enum kind number(struct parser *p) {
    char *end;
    float value = strtof(p->token, &end);
    if (end != p->token + p->length || strspn(p->token, "0123456789.eE+-") < p->length)
        fail(p, p->token, "this is no decimal number");
    else if (isinf(value))
        fail(p, p->token, "this number is too large");
    add(p, (struct node){.op = NUMBER, .number = value});
    advance(p);
    return QUANTITY;
}

static enum kind column(struct parser *p) {
    for (int i = 0; i < COLUMNS; i++) {
        if (looks_at(p, columns[i].name)) {
            add(p, (struct node){.op = COLUMN, .column = i});
            advance(p);
            return columns[i].type == GPUSPEC_BOOL ? CONDITION : QUANTITY;
        }
    }
    bool is_name = is_in_word(*p->token) && !operator_ahead(p, 2);
    fail(p, p->token, is_name ? "no column has this name" : "expected a column, a number or (");
    return QUANTITY;
}

static enum kind expression(struct parser *p, int least_precedence);

/* Reads the operator ahead and the operand after it. */
static enum kind operation(struct parser *p, const struct rule *rule) {
    advance(p);
    const char *start = p->token;
    require(p, start, expression(p, rule->precedence + 1), rule->takes);
    add(p, (struct node){.op = rule->op});
    return rule->gives;
}

static enum kind operand(struct parser *p) {
    const struct rule *prefix = operator_ahead(p, 1);
    if (prefix)
        return operation(p, prefix);
    if (!looks_at(p, "("))
        return starts_number(p->token) ? number(p) : column(p);
    advance(p);
    enum kind kind = expression(p, 0);
    if (!looks_at(p, ")"))
        fail(p, p->token, "expected an operator or )");
    advance(p);
    return kind;
}

static enum kind expression(struct parser *p, int least_precedence) {
    const char *start = p->token;
    if (++p->nesting > MAX_NESTING)
        fail(p, start, "the query is nested too deeply");
    enum kind kind = operand(p);
    const struct rule *rule;
    while ((rule = operator_ahead(p, 2)) && rule->precedence >= least_precedence) {
        require(p, start, kind, rule->takes);
        kind = operation(p, rule);
    }
    p->nesting--;
    return kind;
}

bool query_parse(struct query *query, const char *text, gpuspec_error **err) {
    struct parser p = {.text = text, .token = text, .query = query, .err = err};
    query->count = 0;
    advance(&p);
    const char *start = p.token;
    enum kind kind = expression(&p, 0);
    if (p.length)
        fail(&p, p.token, "expected an operator");
    require(&p, start, kind, CONDITION);
    return !*err;
}
