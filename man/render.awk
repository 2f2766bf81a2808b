# Turns a page's .in file into roff: awk -v docs=DIR -f render.awk PAGE.in
#
# The input is roff, but `code` is set in bold, a row `| tag | text |` becomes a list item, and
# `@table PAGE.md TAG TEXT...` takes such rows from the manual's table that has those columns.
# `@width N` sets the room for the tags that follow.

function replace_all(text, part, with,    at, done) {
    while ((at = index(text, part))) {
        done = done substr(text, 1, at - 1) with
        text = substr(text, at + length(part))
    }
    return done text
}

function bold_code(text,    pieces, count, i, done) {
    count = split(text, pieces, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2 == 0)
            pieces[i] = "\\fB\\%" replace_all(pieces[i], "-", "\\-") "\\fR"
        done = done pieces[i]
    }
    return done
}

function from_markdown(text,    link) {
    while (match(text, /\[[^][]*\]\([^)]*\)/)) {
        link = substr(text, RSTART, RLENGTH)
        text = replace_all(text, link, substr(link, 2, index(link, "]") - 2))
    }
    text = replace_all(replace_all(text, "\\", "\\e"), "'", "\\(aq")
    return "\\&" bold_code(replace_all(text, "~", "\\(ti"))
}

function split_row(row, cells,    count, i) {
    count = split(replace_all(row, "\\|", SUBSEP), cells, "|")
    for (i = 1; i <= count; i++) {
        cells[i] = replace_all(cells[i], SUBSEP, "|")
        gsub(/^ +| +$/, "", cells[i])
    }
    return count
}

function print_item(tag, text) {
    print ".TP" width "\n" from_markdown(tag) "\n" from_markdown(text)
}

# Whether the row is the header that the directive asks for. It fills `column`.
function is_header(row, column,    cells, i) {
    split("", column)
    for (i = split_row(row, cells); i > 1; i--)
        column[cells[i]] = i
    for (i = 3; i <= NF; i++)
        if (!($i in column))
            return 0
    return 1
}

function print_row(row, column,    cells, i) {
    split_row(row, cells)
    if (cells[column[$3]] !~ /[^-]/)
        return
    print_item(cells[column[$3]], cells[column[$4]])
    for (i = 5; i <= NF; i++)
        print ".br\n" $i ": " from_markdown(cells[column[$i]])
}

$1 == "@table" {
    page = docs "/" $2
    found = 0
    while (!found && (getline row <page) > 0)
        found = is_header(row, column)
    if (!found) {
        print FILENAME ":" FNR ": " page " has no table with these columns" >"/dev/stderr"
        exit 1
    }
    while ((getline row <page) > 0 && row ~ /^\|/)
        print_row(row, column)
    close(page)
    next
}

$1 == "@width" {
    width = " " $2
    next
}

/^\|/ {
    split_row($0, cells)
    print_item(cells[2], cells[3])
    next
}

{ print bold_code($0) }
