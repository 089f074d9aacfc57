package dev.phin.ir.text;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The names in one function's text. A name may be used before it is defined, so uses are bound at the end. */
final class Symbols {
    private record Mention(String name, int position, Consumer<Value> user) {}

    private record Tag(String name, int position) {}

    private final Lexer in;
    private final Function function;
    private final Names.Scope names;
    private final Map<String, Block> blocks = new HashMap<>();
    private final Map<String, Integer> undefinedBlocks = new LinkedHashMap<>();
    private final List<Block> order = new ArrayList<>();
    private final Map<String, Value> values = new HashMap<>();
    private final Map<String, Variable> variables = new HashMap<>();
    private final IdentityHashMap<Value, Tag> placeholders = new IdentityHashMap<>();
    private final List<Mention> mentions = new ArrayList<>();
    private final List<Inst> insts = new ArrayList<>();
    private final IdentityHashMap<Value, Integer> untyped = new IdentityHashMap<>();

    Symbols(Lexer in, Function function, Names.Scope names) {
        this.in = in;
        this.function = function;
        this.names = names;
    }

    Block defineBlock(String name, int position) {
        if (order.isEmpty()) {
            blocks.put(name, function.entry());
        } else if (blocks.containsKey(name) && !undefinedBlocks.containsKey(name)) {
            throw in.error(position, "the block " + name + " is defined twice");
        }
        Block block = block(name, position);
        undefinedBlocks.remove(name);
        names.give(block, name);
        order.add(block);
        return block;
    }

    Block block(String name, int position) {
        Block block = blocks.get(name);
        if (block == null) {
            block = function.addBlock();
            blocks.put(name, block);
            undefinedBlocks.put(name, position);
        }
        return block;
    }

    void defineVariable(String name, Variable variable, int position) {
        if (variables.put(name, variable) != null) {
            throw in.error(position, "the variable " + name + " is declared twice");
        }
        names.give(variable, name);
    }

    void defineValue(String name, Value value, int position) {
        if (values.put(name, value) != null) {
            throw in.error(position, "the value " + name + " is defined twice");
        }
        value.setVariable(variables.get(Syntax.stem(name)));
        names.give(value, name);
    }

    /** Equal literals with one tag are one object. */
    Value tagged(Literal literal, String tag, int position) {
        Value known = values.get(tag);
        if (known != null && known.sameAs(literal)) {
            return known;
        }
        defineValue(tag, literal, position);
        return literal;
    }

    /** A stand-in for the value of this name. Whatever takes it must be passed to {@link #bind}. */
    Value value(String name, int position) {
        Value placeholder = Literal.ofNull();
        placeholders.put(placeholder, new Tag(name, position));
        return placeholder;
    }

    void bind(Value operand, Consumer<Value> user) {
        Tag tag = placeholders.remove(operand);
        if (tag != null) {
            mentions.add(new Mention(tag.name(), tag.position(), user));
        }
    }

    void inferType(Inst inst, int position) {
        insts.add(inst);
        untyped.put(inst, position);
    }

    void finish() {
        if (!undefinedBlocks.isEmpty()) {
            Map.Entry<String, Integer> block =
                    undefinedBlocks.entrySet().iterator().next();
            throw in.error(block.getValue(), "there is no block named " + block.getKey());
        }
        for (Mention mention : mentions) {
            Value value = values.get(mention.name());
            if (value == null) {
                throw in.error(mention.position(), "there is no value named " + mention.name());
            }
            mention.user().accept(value);
        }
        for (Inst inst : insts) {
            settleType(inst);
        }
        function.reorder(order);
        function.renumber();
    }

    /** A type can depend on the first operand's, and on nothing else. A cycle is left for the verifier to reject. */
    private void settleType(Inst last) {
        Deque<Inst> chain = new ArrayDeque<>();
        Deque<Integer> positions = new ArrayDeque<>();
        for (Value at = last; at instanceof Inst inst && untyped.containsKey(inst); ) {
            chain.push(inst);
            positions.push(untyped.remove(inst));
            at = inst.operandCount() == 0 ? inst : inst.operand(0);
        }
        for (Inst inst : chain) {
            int position = positions.pop();
            Type type = Syntax.impliedType(inst);
            if (type == null) {
                throw in.error(position, "give the type of the result, as in \"wide: long = convert n\"");
            }
            inst.setType(type);
        }
    }
}
