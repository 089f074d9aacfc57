package dev.phin.ir.text;

import dev.phin.ir.Block;
import dev.phin.ir.CallSite;
import dev.phin.ir.Cases;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes IR as text that {@link IrParser} reads back. The text is all printable ASCII. */
public final class IrPrinter {
    private final Function function;
    private final Names.Scope names;
    private final StringBuilder out = new StringBuilder();
    private final List<Variable> variables = new ArrayList<>();
    private final Set<Variable> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** How many edges pass each literal. */
    private final IdentityHashMap<Value, Integer> passed = new IdentityHashMap<>();

    private IrPrinter(Function function, Names names) {
        this.function = function;
        this.names = names.in(function);
        survey();
    }

    public static String print(Function function) {
        return print(function, new Names());
    }

    public static String print(Function function, Names names) {
        IrPrinter printer = new IrPrinter(function, names);
        printer.function();
        return printer.out.toString();
    }

    public static String print(ClassUnit unit) {
        return print(unit, new Names());
    }

    /** A whole file: the syntax's version, the class, its declarations and its functions. */
    public static String print(ClassUnit unit, Names names) {
        return file(unit, unit.functions(), null, names);
    }

    /** A file with some of the functions, and only the declarations that bear on them. */
    public static String excerpt(ClassUnit unit, List<Function> functions, Names names) {
        Set<ClassUnit.@Nullable Declaration> wanted = new HashSet<>();
        wanted.add(unit.declarationOf(new Member(unit.name(), "<clinit>", "()V", unit.isInterface())));
        for (Function function : functions) {
            for (Block block : function.blocks()) {
                for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                    if (inst.payload() instanceof Member member) {
                        wanted.add(unit.declarationOf(member));
                    }
                }
            }
        }
        return file(unit, functions, wanted, names);
    }

    private static String file(
            ClassUnit unit,
            List<Function> functions,
            @Nullable Set<ClassUnit.@Nullable Declaration> wanted,
            Names names) {
        StringBuilder out = new StringBuilder("phin-ir " + Syntax.VERSION + "\nclass ");
        out.append(Spelling.flags(unit.access(), Syntax.CLASS_FLAGS)).append(Syntax.className(unit.name()));
        out.append(" extends ").append(Syntax.className(unit.superName()));
        for (int i = 0; i < unit.interfaces().size(); i++) {
            out.append(i == 0 ? " implements " : ", ")
                    .append(Syntax.className(unit.interfaces().get(i)));
        }
        out.append(" version ").append(unit.version()).append(unit.isAnnotated() ? " annotated\n" : "\n");
        for (ClassUnit.Declaration field : unit.fields()) {
            if (wanted == null || wanted.contains(field)) {
                out.append("field ").append(declaration(field, Syntax.FIELD_FLAGS));
            }
        }
        Set<ClassUnit.@Nullable Declaration> defined = new HashSet<>();
        for (Function function : functions) {
            defined.add(unit.declarationOf(unit.memberOf(function)));
        }
        for (ClassUnit.Declaration method : unit.methods()) {
            if (!defined.contains(method) && (wanted == null || wanted.contains(method))) {
                out.append("method ").append(declaration(method, Syntax.METHOD_FLAGS));
            }
        }
        for (Function function : functions) {
            out.append('\n').append(print(function, names));
        }
        return out.toString();
    }

    /** A placed instruction, on one line. */
    public static String print(Inst inst, Names names) {
        IrPrinter printer = new IrPrinter(inst.block().function(), names);
        printer.instruction(inst);
        return printer.out.toString();
    }

    private static String declaration(ClassUnit.Declaration it, List<String> flags) {
        return Spelling.flags(it.access(), flags)
                + Spelling.signature(it.name(), it.descriptor())
                + (it.annotated() ? " annotated\n" : "\n");
    }

    /** Names things in the order of their definitions, variables first so that they get their source names. */
    private void survey() {
        List<Value> defined = new ArrayList<>();
        for (Block block : function.blocks()) {
            names.block(block);
            for (Param param : block.params()) {
                defined.add(param);
                notice(param);
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                for (int i = 0; i < inst.operandCount(); i++) {
                    notice(inst.operand(i));
                }
                if (!inst.type().isVoid()) {
                    defined.add(inst);
                    notice(inst);
                }
            }
            for (int i = 0; i < block.successorCount(); i++) {
                for (Value argument : block.successor(i).arguments()) {
                    notice(argument);
                    if (argument instanceof Literal) {
                        passed.merge(argument, 1, Integer::sum);
                    }
                }
            }
        }
        for (Value value : defined) {
            names.value(value);
        }
    }

    private void notice(Value value) {
        Variable variable = value.variable();
        if (variable != null && seen.add(variable)) {
            variables.add(variable);
            names.variable(variable);
        }
    }

    private void function() {
        out.append(Spelling.flags(function.access(), Syntax.METHOD_FLAGS));
        out.append(Spelling.signature(function.name(), function.descriptor()));
        ClassUnit.Declaration declared =
                function.owner().declarationOf(function.owner().memberOf(function));
        if (declared != null && declared.annotated()) {
            out.append(" annotated");
        }
        if (function.inputSize() != 0) {
            out.append(" size ").append(function.inputSize());
        }
        Function origin = function.origin();
        if (origin != null) {
            out.append(" from ").append(Spelling.signature(origin.name(), origin.descriptor()));
        }
        out.append(" {\n");
        for (Variable variable : variables) {
            variable(variable);
        }
        for (Block block : function.blocks()) {
            block(block);
        }
        out.append("}\n");
    }

    private void variable(Variable variable) {
        String label = names.variable(variable);
        String name = variable.name();
        out.append(variable.isParameter() ? "  parameter " : "  local ").append(label);
        boolean typed = !variable.descriptor().isEmpty();
        if (typed) {
            out.append(": ").append(Syntax.descriptor(variable.descriptor()));
        }
        out.append(" slot ").append(variable.slot());
        if (variable.stores() != 0) {
            out.append(" stores ").append(variable.stores());
        }
        if (!Objects.equals(name, typed ? label : null)) {
            out.append(name == null ? " unnamed" : " named " + Syntax.quote(name));
        }
        if (variable.signature() != null) {
            out.append(" signature ").append(Syntax.quote(variable.signature()));
        }
        out.append('\n');
    }

    private void block(Block block) {
        out.append(names.block(block));
        for (Param param : block.params()) {
            out.append(param.index() == 0 ? "(" : ", ").append(names.value(param));
            out.append(": ").append(Spelling.type(param.type())).append(param.isAliased() ? " aliased" : "");
        }
        out.append(block.params().isEmpty() ? ":\n" : "):\n");
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            out.append("  ");
            instruction(inst);
            out.append('\n');
            if (inst.payload() instanceof Cases cases) {
                cases(block, cases);
            }
        }
        for (Edge edge : block.catches()) {
            String type = edge.catchType();
            out.append("  catch ").append(type == null ? "any" : Syntax.className(type));
            edge(" ", edge);
            out.append('\n');
        }
    }

    private void instruction(Inst inst) {
        Type implied = Syntax.impliedType(inst);
        if (!inst.type().equals(implied)) {
            out.append(names.value(inst) + ": " + Spelling.type(inst.type()) + " = ");
        } else if (!inst.type().isVoid()) {
            out.append(names.value(inst)).append(" = ");
        }
        out.append(Syntax.spell(inst.op()));
        payload(inst);
        for (int i = 0; i < inst.operandCount(); i++) {
            out.append(i == 0 ? " " : ", ");
            operand(inst.operand(i));
        }
        if (inst.op() == Op.GOTO || inst.op() == Op.IF) {
            List<Edge> edges = inst.block().edges();
            for (int i = 0; i < edges.size(); i++) {
                edge(inst.op() == Op.GOTO ? " " : i == 0 ? " then " : " else ", edges.get(i));
            }
        }
        if (inst.isClearing()) {
            out.append(" cleared");
        }
        if (inst.isAliased()) {
            out.append(" aliased");
        }
        if (inst.line() != Inst.NO_LINE) {
            out.append(" @").append(inst.line());
        }
    }

    private void payload(Inst inst) {
        Payload payload = inst.op() == Op.RELEASE ? null : inst.payload();
        String text = switch (payload) {
            case Member member -> Spelling.member(member, inst.op() == Op.INVOKE_INTERFACE);
            case CallSite it -> Spelling.linkage(it.name(), it.descriptor(), it.bootstrap(), it.arguments());
            case Constant.ClassName(String name) when inst.op() != Op.LDC -> Syntax.className(name);
            case Constant constant -> Spelling.constant(constant);
            case Enum<?> word -> Syntax.spell(word);
            case null, default -> "";
        };
        out.append(text.isEmpty() ? "" : " ").append(text);
    }

    private void cases(Block block, Cases cases) {
        Map<Integer, StringBuilder> keys = new HashMap<>();
        for (int i = 0; i < cases.size(); i++) {
            StringBuilder list = keys.computeIfAbsent(cases.edge(i), _ -> new StringBuilder());
            list.append(list.isEmpty() ? " " : ", ").append(cases.key(i));
        }
        for (int i = 0; i < block.edges().size(); i++) {
            out.append(i == 0 ? "    default" : "    case").append(Objects.toString(keys.get(i), ""));
            edge(": ", block.edge(i));
            out.append('\n');
        }
    }

    private void edge(String prefix, Edge edge) {
        out.append(prefix).append(names.block(edge.target()));
        for (int i = 0; i < edge.argumentCount(); i++) {
            out.append(i == 0 ? "(" : ", ");
            operand(edge.argument(i));
        }
        out.append(edge.argumentCount() == 0 ? "" : ")");
    }

    private void operand(Value value) {
        if (value instanceof Literal literal) {
            out.append(Spelling.constant(literal.constant()));
            if (literal.variable() == null && passed.getOrDefault(literal, 0) < 2) {
                return;
            }
            out.append('#');
        }
        out.append(names.value(value));
    }
}
