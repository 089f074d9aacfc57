package dev.phin.api;

/** Hears how far a run has come, on the thread that started it. */
public interface Progress {
    Progress NONE = new Progress() {
        @Override
        public void update(int classesDone, int classes) {}
    };

    void update(int classesDone, int classes);
}
