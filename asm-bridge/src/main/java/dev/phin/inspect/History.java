package dev.phin.inspect;

import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Records how the chosen functions look after each pass. */
public final class History<T> implements Observer {
    /** Describes a function, followed by its helpers. It must not keep them, because they go on changing. */
    public interface Camera<T> {
        T capture(List<Function> family, Names names);
    }

    /**
     * A state of a function.
     *
     * @param index the place in the pipeline of the pass that made it, or -1 for the state before the first
     * @param text the IR of the function and its helpers
     */
    public record Step<T>(String pass, int index, String text, T picture) {}

    /** What {@link Step#pass} is before any has run. */
    public static final String START = "lift";

    private final Names names;
    private final Camera<T> camera;
    private final Map<Function, List<Step<T>>> steps = new LinkedHashMap<>();
    private int index = -1;

    /** The functions are of one class. Their present state becomes the first step. */
    public History(List<Function> functions, Names names, Camera<T> camera) {
        this.names = names;
        this.camera = camera;
        for (Function function : functions) {
            steps.put(function, new ArrayList<>());
            record(START, function);
        }
    }

    /** One that keeps only the text. */
    public static History<?> ofText(List<Function> functions, Names names) {
        return new History<>(functions, names, (family, _) -> "");
    }

    /** The function, if no pass has failed on it, and the helpers that came from it. */
    public static List<Function> family(Function function) {
        return function.owner().functions().stream()
                .filter(other -> descends(other, function))
                .toList();
    }

    private static boolean descends(Function helper, Function function) {
        Function at = helper;
        while (at != null && at != function) {
            at = at.origin();
        }
        return at != null;
    }

    /** The first state and each one that differs from the one before. */
    public List<Step<T>> stepsOf(Function function) {
        return Objects.requireNonNull(steps.get(function));
    }

    @Override
    public void finished(Pass pass, ClassUnit unit) {
        index++;
        for (Function function : steps.keySet()) {
            record(pass.name(), function);
        }
    }

    private void record(String pass, Function function) {
        List<Function> family = family(function);
        if (!family.contains(function)) {
            return;
        }
        List<String> texts = new ArrayList<>();
        for (Function member : family) {
            texts.add(IrPrinter.print(member, names));
        }
        String text = String.join("\n", texts);
        List<Step<T>> earlier = stepsOf(function);
        if (earlier.isEmpty() || !earlier.getLast().text().equals(text)) {
            earlier.add(new Step<>(pass, index, text, camera.capture(family, names)));
        }
    }
}
