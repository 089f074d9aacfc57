package dev.phin.shrink.infer;

import dev.phin.analysis.Traces;
import dev.phin.ir.Block;
import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reference;
import dev.phin.shrink.trace.Resolution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Tells which strings or classes a value may be, by following it back through phis, concatenations, fields, parameters
 * and results. Where it runs out of steps or of knowledge, the answer has a gap.
 */
final class ValueTracker {
    private static final Set<Glob> ANYTHING = Set.of(Glob.ANY);
    private static final int STEPS = 400;
    private static final int MAX_DEPTH = 40;
    private static final int MOST_CHOICES = 64;
    private static final int MOST_USERS = 40;

    /** The call by which the current function was entered. */
    private record Scope(Inst call, @Nullable Scope outer) {}

    private final Facts facts;
    private final Bodies bodies;
    private final Set<Value> path = new HashSet<>();
    private int steps;

    ValueTracker(Facts facts, Bodies bodies) {
        this.facts = facts;
        this.bodies = bodies;
    }

    Set<Glob> of(Value value) {
        steps = STEPS;
        return of(value, null);
    }

    private Set<Glob> of(Value value, @Nullable Scope scope) {
        if (value instanceof Literal literal) {
            return of(literal.constant());
        }
        if (--steps < 0 || path.size() > MAX_DEPTH || !path.add(value)) {
            return ANYTHING;
        }
        Set<Glob> found = value instanceof Param param ? ofParam(param, scope) : ofInst((Inst) value, scope);
        path.remove(value);
        return found;
    }

    private static Set<Glob> of(Constant constant) {
        return switch (constant) {
            case Constant.Text text -> Set.of(new Glob(text.value()));
            case Constant.ClassName type -> Set.of(Glob.ofClass(type.name()));
            case Constant.Null _ -> Set.of();
            default -> ANYTHING;
        };
    }

    private Set<Glob> ofParam(Param param, @Nullable Scope scope) {
        Set<Glob> found = new LinkedHashSet<>();
        if (!param.block().isEntry()) {
            for (Edge edge : param.block().predecessors()) {
                found.addAll(of(edge.argument(param.index()), scope));
            }
            return found;
        }
        if (scope != null) {
            return of(scope.call.operand(param.index()), scope.outer);
        }
        ProgramMember method = bodies.methodOf(param.block().function());
        Set<ProgramMember> callers = method.callers();
        if (method.hasHiddenUsers || callers.isEmpty() || callers.size() > MOST_USERS) {
            found.add(Glob.ANY);
        }
        for (ProgramMember caller : callers.size() > MOST_USERS ? Set.<ProgramMember>of() : callers) {
            List<Inst> calls = bodies.uses(caller, method.name, method.descriptor);
            if (calls == null) {
                found.add(Glob.ANY);
            }
            for (Inst call : calls == null ? List.<Inst>of() : calls) {
                if (mayCall(call, method)) {
                    found.addAll(of(call.operand(param.index()), null));
                }
            }
        }
        return found;
    }

    boolean mayCall(Inst call, ProgramMember method) {
        return (call.op() == Op.INVOKE_STATIC) == method.is(Opcodes.ACC_STATIC)
                && targetsOf(call).contains(method);
    }

    /** The methods that a call may run, those of libraries included. */
    List<ProgramMember> targetsOf(Inst call) {
        List<ProgramMember> targets = new ArrayList<>();
        for (ProgramMember resolved : resolve(call.member())) {
            boolean isVirtual = (call.op() == Op.INVOKE_VIRTUAL || call.op() == Op.INVOKE_INTERFACE)
                    && resolved.isOverridable()
                    && !resolved.owner.isLibrary;
            targets.addAll(isVirtual ? resolved.selections : List.of(resolved));
        }
        return targets;
    }

    List<ProgramMember> resolve(Member member) {
        return Resolution.resolve(
                facts.program.resolve(member.owner()), ProgramMember.key(member.name(), member.descriptor()));
    }

    private Set<Glob> ofInst(Inst inst, @Nullable Scope scope) {
        return switch (inst.op()) {
            case LDC -> of(inst.constant());
            case CHECK_CAST -> of(inst.operand(0), scope);
            case GET_FIELD, GET_STATIC -> ofField(inst.member());
            case INVOKE_DYNAMIC -> ofRecipe(inst, scope);
            case INVOKE_VIRTUAL, INVOKE_STATIC, INVOKE_SPECIAL, INVOKE_INTERFACE ->
                inst.type().isPrimitive()
                        ? ANYTHING
                        : inst.member().owner().startsWith("java/") ? ofJdkCall(inst, scope) : ofResult(inst, scope);
            default -> ANYTHING;
        };
    }

    private Set<Glob> ofField(Member reference) {
        List<ProgramMember> fields = resolve(reference);
        if (fields.size() != 1
                || fields.getFirst().owner.isLibrary
                || fields.getFirst().users.size() > MOST_USERS) {
            return ANYTHING;
        }
        ProgramMember field = fields.getFirst();
        Set<Glob> found = new LinkedHashSet<>();
        if (field.constant instanceof String text) {
            found.add(new Glob(text));
        }
        // Reflection cannot write a static final, but a binder or a stream may write any other field.
        boolean isFixed = field.is(Opcodes.ACC_STATIC) && field.is(Opcodes.ACC_FINAL);
        if (!isFixed && (field.hasHiddenUsers || facts.can(Ability.SERIALIZES))) {
            found.add(Glob.ANY);
        }
        for (ProgramMember user : field.users) {
            List<Inst> uses = writes(user, field) ? bodies.uses(user, field.name, field.descriptor) : List.of();
            if (uses == null) {
                found.add(Glob.ANY);
            }
            for (Inst use : uses == null ? List.<Inst>of() : uses) {
                if (use.op() == Op.PUT_FIELD || use.op() == Op.PUT_STATIC) {
                    found.addAll(of(use.operand(use.operandCount() - 1), null));
                }
            }
        }
        return Collections.unmodifiableSet(found);
    }

    private static boolean writes(ProgramMember user, ProgramMember field) {
        return user.references.stream()
                .anyMatch(it -> it.kind() == Reference.Kind.WRITE && it.name().equals(field.name));
    }

    private Set<Glob> ofResult(Inst call, @Nullable Scope scope) {
        if (call.member().name().equals("getClass") && call.operandCount() == 1) {
            return classesOf(call.operand(0));
        }
        Set<Glob> found = new LinkedHashSet<>();
        List<ProgramMember> targets = targetsOf(call);
        // A proxy or a generated class may implement it too.
        boolean isOpen = call.op() == Op.INVOKE_INTERFACE || targets.isEmpty() || targets.size() > MOST_USERS;
        if (isOpen) {
            found.add(Glob.ANY);
        }
        for (ProgramMember target : targets.size() > MOST_USERS ? List.<ProgramMember>of() : targets) {
            List<Function> functions = target.isReached && steps > 0 ? bodies.of(target) : List.of();
            if (functions.isEmpty()) {
                found.add(Glob.ANY);
            }
            for (Function function : functions) {
                for (Block block : function.blocks()) {
                    if (block.terminator().op() == Op.RETURN) {
                        found.addAll(of(block.terminator().operand(0), new Scope(call, scope)));
                    }
                }
            }
        }
        return found;
    }

    private Set<Glob> ofJdkCall(Inst call, @Nullable Scope scope) {
        Member method = call.member();
        Lookup lookup = Lookup.of(method.owner(), method.name(), method.descriptor());
        if (lookup != null && lookup.kind() == Lookup.Kind.CLASS) {
            return of(call.operand(lookup.type()), scope);
        }
        return switch (Names.simpleName(method.owner()) + '.' + method.name()) {
            case "Class.getName", "Class.getTypeName", "String.intern", "String.toString", "Objects.requireNonNull" ->
                of(call.operand(0), scope);
            case "Class.asSubclass" -> within(of(call.operand(0), scope), of(call.operand(1), scope));
            case "String.valueOf" -> call.operand(0).type().equals(Type.STRING) ? of(call.operand(0), scope) : ANYTHING;
            case "String.trim", "String.strip" -> map(of(call.operand(0), scope), String::strip);
            case "String.concat" -> concat(of(call.operand(0), scope), of(call.operand(1), scope));
            case "String.replace" -> ofReplace(call, scope);
            case "String.format", "String.formatted", "MessageFormat.format" ->
                of(call.operand(method.descriptor().startsWith("(Ljava/util/Locale;") ? 1 : 0), scope).stream()
                        .map(format -> Glob.ofFormat(format.text()))
                        .collect(Collectors.toCollection(LinkedHashSet::new));
            case "Class.getPackageName" -> packagesOf(of(call.operand(0), scope));
            case "Package.getName" ->
                call.operand(0) instanceof Inst source
                                && source.op().isCall()
                                && source.payload() instanceof Member getter
                                && getter.owner().equals("java/lang/Class")
                        ? packagesOf(of(source.operand(0), scope))
                        : ANYTHING;
            case "Object.getClass" -> classesOf(call.operand(0));
            case "Lookup.lookupClass" ->
                call.operand(0) instanceof Inst source
                                && source.payload() instanceof Member factory
                                && factory.owner().equals("java/lang/invoke/MethodHandles")
                                && factory.name().equals("lookup")
                        ? Set.of(Glob.ofClass(source.block().function().owner().name()))
                        : ANYTHING;
            case "StringBuilder.toString", "StringBuffer.toString" -> ofBuilder(call, scope);
            default -> ANYTHING;
        };
    }

    /** Of the classes that an unknown name may give, those that a known bound lets pass. */
    private Set<Glob> within(Set<Glob> classes, Set<Glob> bounds) {
        ProgramClass bound = bounds.size() == 1
                ? facts.program.find(bounds.iterator().next().text().replace('.', '/'))
                : null;
        if (bound == null || classes.stream().allMatch(Glob::isExact) || facts.can(Ability.DEFINES_CLASSES)) {
            return classes;
        }
        Set<Glob> found = new LinkedHashSet<>();
        bound.descendants().stream().filter(Item::isKept).forEach(it -> found.add(Glob.ofClass(it.name)));
        return Collections.unmodifiableSet(found);
    }

    private Set<Glob> ofReplace(Inst call, @Nullable Scope scope) {
        return call.operand(1) instanceof Literal from && from.isInt() && call.operand(2) instanceof Literal to
                ? map(of(call.operand(0), scope), text -> text.replace((char) from.asInt(), (char) to.asInt()))
                : ANYTHING;
    }

    private static Set<Glob> packagesOf(Set<Glob> classes) {
        return map(
                classes,
                name -> new Glob(name).isExact()
                        ? name.substring(0, Math.max(0, name.lastIndexOf('.')))
                        : Glob.ANY.text());
    }

    /** The classes of the instances that a value may be. */
    private Set<Glob> classesOf(Value object) {
        ProgramClass type = facts.program.find(object.type().name());
        if (type == null
                || type.isInterface()
                || facts.can(Ability.DEFINES_CLASSES)
                || facts.tracer.instancesOf(type).size() > MOST_CHOICES) {
            return ANYTHING;
        }
        Set<Glob> found = new LinkedHashSet<>();
        facts.tracer.instancesOf(type).forEach(it -> found.add(Glob.ofClass(it.name)));
        return Collections.unmodifiableSet(found);
    }

    private Set<Glob> ofRecipe(Inst site, @Nullable Scope scope) {
        CallSite concatenation = site.callSite();
        if (!concatenation.bootstrap().member().name().equals("makeConcatWithConstants")
                || !(concatenation.arguments().getFirst() instanceof Constant.Text(String recipe))) {
            return ANYTHING;
        }
        Set<Glob> found = Set.of(Glob.EMPTY);
        int operand = 0;
        int constant = 1;
        for (String part : recipe.splitWithDelimiters("[\1\2]", 0)) {
            found = concat(
                    found,
                    switch (part) {
                        case "\1" -> asText(site.operand(operand++), "", scope);
                        case "\2" -> of(concatenation.arguments().get(constant++));
                        default -> Set.of(new Glob(part));
                    });
        }
        return found;
    }

    private Set<Glob> asText(Value value, String descriptor, @Nullable Scope scope) {
        if (value instanceof Literal character && descriptor.startsWith("(C)")) {
            return Set.of(new Glob(String.valueOf((char) character.asInt())));
        }
        Set<Glob> found = value.type().equals(Type.STRING) ? of(value, scope) : ANYTHING;
        return found.isEmpty() ? ANYTHING : found;
    }

    /** Knows what is appended in straight code after the builder is made, and in straight code before it is read. */
    private Set<Glob> ofBuilder(Inst read, @Nullable Scope scope) {
        if (!(builderOf(read.operand(0)) instanceof Inst made) || made.op() != Op.INIT) {
            return ANYTHING;
        }
        boolean hasText = made.operandCount() == 2 && !made.operand(1).type().isPrimitive();
        Set<Glob> found = hasText ? asText(made.operand(1), "", scope) : Set.of(Glob.EMPTY);
        Inst at = Traces.next(made);
        for (; at != null && !at.equals(read); at = Traces.next(at)) {
            found = append(found, at, made, scope);
        }
        if (at == null) {
            found = concat(found, ANYTHING);
            for (at = Traces.first(read.block()); at != null && !at.equals(read); at = Traces.next(at)) {
                found = append(found, at, made, scope);
            }
        }
        return found;
    }

    private Set<Glob> append(Set<Glob> soFar, Inst inst, Inst builder, @Nullable Scope scope) {
        if (inst.op().isMarker()
                || Stream.of(inst.operands())
                        .noneMatch(operand -> builderOf(operand).equals(builder))) {
            return soFar;
        }
        if (isAppend(inst)) {
            return concat(
                    soFar,
                    inst.operandCount() == 2
                            ? asText(inst.operand(1), inst.member().descriptor(), scope)
                            : ANYTHING);
        }
        return inst.payload() instanceof Member method && method.name().matches("toString|length|charAt")
                ? soFar
                : ANYTHING;
    }

    private static Value builderOf(Value value) {
        Value builder = value;
        while (builder instanceof Inst inst && isAppend(inst)) {
            builder = inst.operand(0);
        }
        return builder;
    }

    private static boolean isAppend(Inst inst) {
        return inst.op() == Op.INVOKE_VIRTUAL
                && inst.member().name().equals("append")
                && inst.member().owner().startsWith("java/lang/StringBu");
    }

    private static Set<Glob> concat(Set<Glob> starts, Set<Glob> ends) {
        Set<Glob> found = new LinkedHashSet<>();
        for (Glob start : starts) {
            for (Glob end : starts.size() > 1 && starts.size() * ends.size() > MOST_CHOICES ? ANYTHING : ends) {
                found.add(start.plus(end));
            }
        }
        return found;
    }

    private static Set<Glob> map(Set<Glob> globs, UnaryOperator<String> edit) {
        return globs.stream()
                .map(glob -> new Glob(edit.apply(glob.text())))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
