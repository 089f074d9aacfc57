package dev.phin.pass;

import dev.phin.analysis.IrVerifier;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One class on its way through the passes: the policy, and a record of what happened to each function. */
public final class Context {
    /** Changes that one pass made to one function, and the bytes of code that it reckons they save. */
    public record Change(String pass, Function function, int bytesSaved) {}

    /** A pass threw or broke the IR. */
    public record Failure(String pass, Function function, Throwable cause) {}

    private final ClassUnit unit;
    private final Policy policy;
    private final Observer observer;
    private final List<Change> changes = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final IdentityHashMap<Function, String> notes = new IdentityHashMap<>(2);
    private final IdentityHashMap<Function, Integer> changeCounts = new IdentityHashMap<>();
    private String running = "";
    private @Nullable RuntimeException classFailure;

    public Context(ClassUnit unit, Policy policy, Observer observer) {
        this.unit = unit;
        this.policy = policy;
        this.observer = observer;
    }

    public Policy policy() {
        return policy;
    }

    /** Counts one change by the running pass. */
    public void changed(Function function, int bytesSaved) {
        changes.add(new Change(running, function, bytesSaved));
        changeCounts.put(function, changeCount(function) + 1);
    }

    /** How many changes all passes have made to the function so far. */
    public int changeCount(Function function) {
        return changeCounts.getOrDefault(function, 0);
    }

    /** Adds a field to the class. It throws if the class has one like it. */
    public Member addField(int access, String name, String descriptor) {
        return declare(access, name, descriptor, false);
    }

    /** Adds a method to the class, with an empty entry block. It throws if the class has one like it. */
    public Function addMethod(int access, String name, String descriptor) {
        declare(access, name, descriptor, unit.isInterface());
        Function function = new Function(unit, access, name, descriptor);
        unit.add(function);
        changed(function, 0);
        return function;
    }

    private Member declare(int access, String name, String descriptor, boolean onInterface) {
        Member member = new Member(unit.name(), name, descriptor, onInterface);
        if (unit.declarationOf(member) != null) {
            throw new IllegalArgumentException(unit.name() + " already has a member " + name + ' ' + descriptor);
        }
        unit.declare(new ClassUnit.Declaration(access, name, descriptor, false));
        return member;
    }

    /** Tells the user something about a method, such as why it could not be split. */
    public void note(Function function, String note) {
        notes.put(function, note);
    }

    public String noteOn(Function function) {
        return notes.getOrDefault(function, "");
    }

    public List<Change> changes() {
        return changes;
    }

    /** The functions that failed. They are no longer in their class. */
    public List<Failure> failures() {
        return failures;
    }

    /** What a user's pass threw outside any function, if one did. */
    public @Nullable RuntimeException classFailure() {
        return classFailure;
    }

    /** Runs a pass on each function in turn. One on which it fails leaves the class. */
    public void forEachFunction(Pass pass) {
        forEachFunction(pass, null);
    }

    /** The same, with an edit of the pass's own in place of its {@code run}, which can carry facts about the class. */
    public void forEachFunction(Pass pass, @Nullable Consumer<Function> edit) {
        List<Function> functions = unit.functions();
        for (int i = 0, count = functions.size(); i < count; i++) {
            Function function = functions.get(i);
            int known = functions.size();
            try {
                if (observer.before(pass, function)) {
                    if (edit == null) {
                        pass.run(function, this);
                    } else {
                        edit.accept(function);
                    }
                    observer.after(pass, function);
                    for (int added = known; added < functions.size(); added++) {
                        observer.after(pass, functions.get(added));
                    }
                }
            } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
                failures.add(new Failure(pass.name(), function, e));
                functions.subList(known, functions.size()).clear();
                functions.remove(i--);
                count--;
            }
        }
    }

    /** Runs an edit of several functions at once, on those that the observer allows. If it fails, all of them do. */
    public void forAllFunctions(Pass pass, Consumer<List<Function>> edit) {
        List<Function> functions = unit.functions();
        List<Function> allowed = new ArrayList<>();
        for (Function function : functions) {
            if (observer.before(pass, function)) {
                allowed.add(function);
            }
        }
        int known = functions.size();
        try {
            edit.accept(Collections.unmodifiableList(allowed));
            for (Function function : allowed) {
                observer.after(pass, function);
            }
            for (int added = known; added < functions.size(); added++) {
                observer.after(pass, functions.get(added));
            }
        } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
            functions.subList(known, functions.size()).clear();
            for (Function function : allowed) {
                failures.add(new Failure(pass.name(), function, e));
            }
            functions.removeAll(allowed);
        }
    }

    /** Runs a pass on the class. What one leaves that is not trusted is verified. */
    public void run(Pass pass, boolean isTrusted) {
        running = pass.name();
        if (isTrusted) {
            pass.run(unit, this);
        } else {
            runGuarded(pass);
        }
        observer.finished(pass, unit);
    }

    /** What a user's pass leaves is always verified, so that the blame does not fall on a later step. */
    private void runGuarded(Pass pass) {
        List<Function> functions = unit.functions();
        try {
            pass.run(unit, this);
        } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
            for (Function function : functions) {
                failures.add(new Failure(pass.name(), function, e));
            }
            classFailure = classFailure == null
                    ? new IllegalStateException("the pass " + pass.name() + " failed: " + e, e)
                    : classFailure;
            functions.clear();
        }
        for (Function function : List.copyOf(functions)) {
            try {
                IrVerifier.verify(function);
            } catch (RuntimeException e) {
                failures.add(new Failure(pass.name(), function, e));
                functions.remove(function);
            }
        }
    }
}
