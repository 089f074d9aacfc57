package dev.phin.pipeline;

import dev.phin.ir.Answer;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Member;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A hierarchy that knows what a test file's {@code fact:} lines tell it. */
final class Facts implements Hierarchy {
    private static final Set<String> QUESTIONS = Set.of(
            "subtype", "interface", "accessible", "platform", "initializer", "volatile", "own-receiver", "verifies-as");

    private final Map<String, Answer> answers = new HashMap<>();

    void add(String fact) {
        String question = fact.replaceFirst("^not\\s+", "").replaceAll("\\s+", " ");
        if (!QUESTIONS.contains(question.split(" ", -1)[0])) {
            throw new IllegalArgumentException("unknown fact: " + fact);
        }
        answers.put(question, Answer.of(!fact.startsWith("not")));
    }

    private Answer ask(String question, Answer otherwise) {
        return answers.getOrDefault(question, otherwise);
    }

    @Override
    public Answer isSubtype(String sub, String sup) {
        return ask("subtype " + sub + " " + sup, Hierarchy.super.isSubtype(sub, sup));
    }

    @Override
    public Answer isInterface(String name) {
        return ask("interface " + name, Answer.UNKNOWN);
    }

    @Override
    public Answer isAccessible(String name) {
        return ask("accessible " + name, Answer.UNKNOWN);
    }

    @Override
    public boolean isPlatform(String name) {
        return ask("platform " + name, Answer.of(Hierarchy.super.isPlatform(name))) == Answer.YES;
    }

    @Override
    public Answer hasInitializer(String name) {
        return ask("initializer " + name, Answer.UNKNOWN);
    }

    @Override
    public Answer isVolatile(Member field) {
        return ask("volatile " + field.owner() + "." + field.name(), Answer.UNKNOWN);
    }

    @Override
    public Answer needsOwnReceiver(Member member) {
        return ask("own-receiver " + member.owner() + "." + member.name(), Answer.UNKNOWN);
    }

    @Override
    public boolean verifiesAs(String from, String to) {
        return ask("verifies-as " + from + " " + to, Answer.of(Hierarchy.super.verifiesAs(from, to))) == Answer.YES;
    }
}
