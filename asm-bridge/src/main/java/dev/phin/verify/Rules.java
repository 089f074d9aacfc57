package dev.phin.verify;

/** Decides the questions of a type check that depend on other classes. */
interface Rules {
    /** May a value of one class or array type stand where another is wanted? */
    boolean isAssignable(String from, String to);

    /** May this be the receiver of a member that could be protected in a superclass of another package? */
    boolean isReceiver(String receiver, String owner, String name, String descriptor);
}
