package dev.phin.ir.text;

import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what stands between a function's braces. */
final class BodyParser {
    private static final Map<String, Op> OPS = new HashMap<>();

    static {
        for (Op op : Op.values()) {
            OPS.put(Syntax.spell(op), op);
        }
    }

    private final Lexer in;
    private final Terms terms;
    private final Symbols symbols;
    private @Nullable Block current;

    BodyParser(Lexer in, Terms terms, Function function, Names.Scope names) {
        this.in = in;
        this.terms = terms;
        this.symbols = new Symbols(in, function, names);
    }

    void parse() {
        in.endLine();
        while (in.skipBlankLines() && (in.sees("local") || in.sees("parameter"))) {
            variable();
            in.endLine();
        }
        while (in.skipBlankLines() && in.peek() != '}') {
            statement();
            in.endLine();
        }
        block(in.position());
        in.expect('}');
        symbols.finish();
    }

    private void variable() {
        boolean parameter = in.word().equals("parameter");
        int start = in.position();
        String label = identifier("a variable's name");
        String descriptor = !in.accept(':') ? "" : in.peek() == '"' ? in.string() : terms.descriptor(false);
        in.expect("slot");
        int slot = in.integer("a slot", 0, 0xffff);
        int stores = in.accept("stores") ? in.integer("a count", 0, 0xffffff) : 0;
        String name = in.accept("named") ? in.string() : in.accept("unnamed") || descriptor.isEmpty() ? null : label;
        String signature = in.accept("signature") ? in.string() : null;
        Variable variable = new Variable(slot, name, descriptor, signature, parameter);
        for (int i = 0; i < stores; i++) {
            variable.countStore();
        }
        symbols.defineVariable(label, variable, start);
    }

    private void statement() {
        int start = in.position();
        String word = in.word();
        boolean typed = in.accept(':');
        boolean label = typed ? in.atLineEnd() : in.peek() == '(';
        boolean named = typed || in.peek() == '=';
        in.returnTo(start);
        if (label) {
            label();
        } else if (named) {
            String name = valueName();
            Type type = in.accept(':') ? terms.type() : null;
            in.expect('=');
            symbols.defineValue(name, instruction(type, start), start);
        } else if (word.equals("catch")) {
            in.word();
            Block block = block(start);
            String type = in.accept("any") ? null : terms.className();
            arguments(block.addCatch(type, target()));
        } else {
            instruction(null, start);
        }
    }

    private void label() {
        int start = in.position();
        Block block = symbols.defineBlock(identifier("a block's name"), start);
        current = block;
        int count = 0;
        if (in.accept('(') && !in.accept(')')) {
            do {
                parameter(block, count++);
            } while (in.accept(','));
            in.expect(')');
        }
        if (count < block.params().size()) {
            throw wrongEntry(block, start);
        }
        in.expect(':');
    }

    private void parameter(Block block, int index) {
        int start = in.position();
        String name = valueName();
        Param param;
        if (!block.isEntry()) {
            in.expect(':');
            param = block.addParam(terms.type());
        } else if (index < block.params().size()) {
            param = block.params().get(index);
            if (in.accept(':') && !terms.type().equals(param.type())) {
                throw in.error(start, "the descriptor gives " + name + " the type " + Spelling.type(param.type()));
            }
        } else {
            throw wrongEntry(block, start);
        }
        if (in.accept("aliased")) {
            param.markAliased();
        }
        symbols.defineValue(name, param, start);
    }

    private SyntaxException wrongEntry(Block entry, int position) {
        String receiver = entry.function().isStatic() ? "" : ", the receiver first";
        return in.error(position, "the first block must name " + entry.params().size() + " parameters" + receiver);
    }

    private Inst instruction(@Nullable Type type, int start) {
        Block block = block(start);
        int position = in.position();
        Op op = OPS.get(in.word());
        if (op == null) {
            in.returnTo(position);
            throw in.expected("an instruction");
        }
        Inst last = block.last();
        if (last != null && last.op().isTerminator()) {
            throw in.error(start, "the block has ended; a new one needs a label");
        }
        Payload payload = payload(op);
        Value[] operands = op == Op.GOTO || in.atLineEnd() || in.peek() == '@' || in.sees("aliased")
                ? new Value[0]
                : operands().toArray(new Value[0]);
        Inst inst = block.append(new Inst(op, type == null ? Type.VOID : type, payload, operands));
        for (int i = 0; i < operands.length; i++) {
            int index = i;
            symbols.bind(operands[i], value -> inst.setOperand(index, value));
        }
        if (type == null) {
            symbols.inferType(inst, start);
        }
        if (op == Op.GOTO) {
            arguments(block.addEdge(target()));
        } else if (op == Op.IF) {
            in.expect("then");
            arguments(block.addEdge(target()));
            in.expect("else");
            arguments(block.addEdge(target()));
        } else if (op == Op.RELEASE && in.accept("cleared")) {
            inst.setPayload(Constant.Null.NULL);
        }
        if (in.accept("aliased")) {
            inst.markAliased();
        }
        if (in.accept('@')) {
            inst.atLine(in.integer("a line number", 0, 0xffff));
        }
        if (op == Op.SWITCH) {
            inst.setPayload(cases(block));
        }
        return inst;
    }

    private @Nullable Payload payload(Op op) {
        return switch (op) {
            case ADD, SUB, MUL, DIV, REM, NEG, SHL, SHR, USHR, AND, OR, XOR -> null;
            case CONVERT, TO_BYTE, TO_CHAR, TO_SHORT, CMP, CMPL, CMPG, ARRAY_LENGTH -> null;
            case MONITOR_ENTER, MONITOR_EXIT, RELEASE, HOLD, CAUGHT, GOTO, SWITCH, RETURN, THROW -> null;
            case LDC -> terms.constant();
            case NEW, NEW_ARRAY, CHECK_CAST, INSTANCE_OF -> new Constant.ClassName(terms.className());
            case ARRAY_LOAD, ARRAY_STORE -> terms.oneOf(Element.values());
            case GET_FIELD, PUT_FIELD, GET_STATIC, PUT_STATIC -> terms.member(false, false);
            case INIT, INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC -> terms.member(true, false);
            case INVOKE_INTERFACE -> terms.member(true, true);
            case INVOKE_DYNAMIC -> terms.linkage(true);
            case IF -> terms.oneOf(Condition.values());
        };
    }

    /** The lines under a switch. The default becomes edge 0 wherever it stands. */
    private Cases cases(Block block) {
        TreeMap<Integer, Integer> edges = new TreeMap<>();
        List<Runnable> others = new ArrayList<>();
        while (true) {
            in.endLine();
            int lineEnd = in.position();
            in.skipBlankLines();
            int start = in.position();
            String word = in.word();
            boolean isDefault = word.equals("default") && block.edges().isEmpty();
            if (!isDefault && !word.equals("case")) {
                if (block.edges().isEmpty() || word.equals("default")) {
                    throw in.error(start, "a switch needs one line \"default: BLOCK\"");
                }
                in.returnTo(lineEnd);
                break;
            }
            keys(edges, isDefault ? 0 : others.size() + 1);
            Block target = target();
            List<Value> arguments = argumentList();
            Runnable add = () -> pass(block.addEdge(target), arguments);
            if (isDefault) {
                add.run();
            } else {
                others.add(add);
            }
        }
        others.forEach(Runnable::run);
        return new Cases(
                edges.keySet().stream().mapToInt(Integer::intValue).toArray(),
                edges.values().stream().mapToInt(Integer::intValue).toArray());
    }

    private void keys(Map<Integer, Integer> edges, int edge) {
        if (in.peek() != ':') {
            do {
                int position = in.position();
                if (edges.put(in.integer("a key", Integer.MIN_VALUE, Integer.MAX_VALUE), edge) != null) {
                    throw in.error(position, "the switch has this key twice");
                }
            } while (in.accept(','));
        }
        in.expect(':');
    }

    private Block target() {
        int start = in.position();
        return symbols.block(identifier("a block"), start);
    }

    private void arguments(Edge edge) {
        pass(edge, argumentList());
    }

    private List<Value> argumentList() {
        if (!in.accept('(') || in.accept(')')) {
            return List.of();
        }
        List<Value> arguments = operands();
        in.expect(')');
        return arguments;
    }

    private void pass(Edge edge, List<Value> arguments) {
        for (Value argument : arguments) {
            int index = edge.argumentCount();
            edge.addArgument(argument);
            symbols.bind(argument, value -> edge.setArgument(index, value));
        }
    }

    private List<Value> operands() {
        List<Value> operands = new ArrayList<>();
        do {
            int start = in.position();
            Constant constant = terms.literal();
            if (constant == null) {
                operands.add(symbols.value(valueName(), start));
            } else {
                Literal literal = new Literal(constant);
                operands.add(in.accept('#') ? symbols.tagged(literal, valueName(), start) : literal);
            }
        } while (in.accept(','));
        return operands;
    }

    private String valueName() {
        int start = in.position();
        String name = in.word();
        if (!Syntax.isIdentifier(Syntax.stem(name))) {
            in.returnTo(start);
            throw in.expected("a value");
        }
        return name;
    }

    private String identifier(String what) {
        int start = in.position();
        String name = in.word();
        if (!Syntax.isIdentifier(name)) {
            in.returnTo(start);
            throw in.expected(what);
        }
        return name;
    }

    private Block block(int position) {
        if (current == null) {
            throw in.error(position, "expected the label of the first block, such as \"b0:\"");
        }
        return current;
    }
}
