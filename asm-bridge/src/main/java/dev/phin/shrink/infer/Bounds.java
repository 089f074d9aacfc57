package dev.phin.shrink.infer;

import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.shrink.program.ProgramMember;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows an unknown class, and the objects that are made from it, forward to the types that they are expected to have. */
final class Bounds {
    private static final int STEPS = 600;
    private static final int MOST_USERS = 40;
    private static final Pattern BOUNDED_CLASS = Pattern.compile("(?:^|\\))Ljava/lang/Class<\\+L([^<;]+)");
    private static final Pattern MAKES = Pattern.compile(
            "get(Declared)?Constructors?|newInstance|findConstructor|unreflectConstructor|asType|invoke(Exact|WithArguments)?|allocateInstance|requireNonNull");

    /** A value, and the call that it returns to if its function was entered on the way. */
    private record Flow(Value value, @Nullable Flow call) {}

    private final ValueTracker values;
    private final Bodies bodies;
    private final Set<String> found = new LinkedHashSet<>();
    private final Set<Flow> seen = new HashSet<>();
    private final Queue<Flow> work = new ArrayDeque<>();

    private Bounds(ValueTracker values, Bodies bodies) {
        this.values = values;
        this.bodies = bodies;
    }

    /** The internal names of the types. */
    static Set<String> of(Value source, ValueTracker values, Bodies bodies) {
        Bounds bounds = new Bounds(values, bodies);
        bounds.flow(source, null);
        for (int step = 0; step < STEPS && !bounds.work.isEmpty(); step++) {
            Flow flow = bounds.work.remove();
            for (Use use = flow.value.firstUse(); use != null; use = use.next()) {
                if (use.user() instanceof Edge edge) {
                    bounds.flow(edge.target().params().get(use.index()), flow.call);
                } else {
                    bounds.follow((Inst) use.user(), use.index(), flow.call);
                }
            }
        }
        return bounds.found;
    }

    private void flow(Value value, @Nullable Flow call) {
        if (value.type().isReference() && seen.add(new Flow(value, call))) {
            work.add(new Flow(value, call));
        }
    }

    private void follow(Inst user, int operand, @Nullable Flow call) {
        switch (user.op()) {
            case CHECK_CAST, INSTANCE_OF -> {
                if (user.className().matches("\\[.*|java/lang/(Class|Object|reflect/.*)")) {
                    flow(user, call);
                } else {
                    found.add(user.className());
                }
            }
            case ARRAY_LOAD -> flow(user, call);
            case RETURN -> followResult(user, call);
            case PUT_FIELD, PUT_STATIC -> {
                if (operand == user.operandCount() - 1) {
                    followField(user);
                }
            }
            case INVOKE_VIRTUAL, INVOKE_STATIC, INVOKE_SPECIAL, INVOKE_INTERFACE, INIT ->
                followCall(user, operand, call);
            default -> {}
        }
    }

    private void followResult(Inst exit, @Nullable Flow call) {
        ProgramMember method = bodies.methodOf(exit.block().function());
        noteSignature(method);
        if (call != null) {
            flow(call.value, call.call);
            return;
        }
        for (ProgramMember caller : method.callers().stream().limit(MOST_USERS).toList()) {
            for (Inst use :
                    Objects.requireNonNullElse(bodies.uses(caller, method.name, method.descriptor), List.<Inst>of())) {
                if (values.mayCall(use, method)) {
                    flow(use, null);
                }
            }
        }
    }

    private void followField(Inst store) {
        for (ProgramMember field : values.resolve(store.member())) {
            noteSignature(field);
            for (ProgramMember user : field.users.stream().limit(MOST_USERS).toList()) {
                Objects.requireNonNullElse(bodies.uses(user, field.name, field.descriptor), List.<Inst>of())
                        .forEach(use -> flow(use, null));
            }
        }
    }

    private void noteSignature(ProgramMember member) {
        Matcher bounded = BOUNDED_CLASS.matcher(Objects.requireNonNullElse(member.signature, ""));
        if (bounded.find()) {
            found.add(bounded.group(1));
        }
    }

    private void followCall(Inst user, int operand, @Nullable Flow call) {
        Member method = user.member();
        if (method.owner().equals("java/lang/Class")
                && method.name().matches("asSubclass|isAssignableFrom|isInstance|cast")) {
            int bound = method.name().equals("asSubclass") ? 1 : 0;
            if (operand != bound) {
                for (Glob type : values.of(user.operand(bound))) {
                    if (type.isExact()) {
                        found.add(type.text().replace('.', '/'));
                    }
                }
                flow(user, call);
            }
        } else if (method.owner().startsWith("java/") || method.owner().startsWith("sun/")) {
            boolean isMaker = operand == 0 || method.name().matches(".*Constructor|allocateInstance");
            if (isMaker && MAKES.matcher(method.name()).matches()) {
                if (method.name().startsWith("invoke") && user.type().isReference()) {
                    found.add(user.type().name());
                }
                flow(user, call);
            }
        } else {
            for (ProgramMember target : values.targetsOf(user).stream()
                    .filter(it -> it.isReached)
                    .limit(MOST_USERS)
                    .toList()) {
                for (Function function : bodies.of(target)) {
                    flow(function.entry().params().get(operand), new Flow(user, call));
                }
            }
        }
    }
}
