$ -- Defines `total`, the type that values of `type` are combined in, identity() and combine(a, b), for
$ -- the config's op: sum, prod, min, max, or code in a and b with an identity.
$ local types = import("types")
$ local TOTAL = types.computed(type)
$ local lowest, highest = types.range(TOTAL)
$ local built_in = ({sum = {"a + b", "0"}, prod = {"a * b", "1"},
$                    min = {"b < a || b != b ? b : a", highest}, max = {"b > a || b != b ? b : a", lowest}})[op]
$ local identity = built_in and built_in[2] or option("identity", nil)
$ constrain(identity ~= nil, ("op is \"%s\": name one of %s, or give code in a and b and its identity"):format(op, names))
${option("preamble", "")}
typedef ${TOTAL} total;
DEVICE total identity() {
  return ${math.type(identity) == "float" and lit(identity, "f64") or identity}
  ;
}
DEVICE total combine(const total a, const total b) {
  return ${built_in and built_in[1] or op}
  ;
}
