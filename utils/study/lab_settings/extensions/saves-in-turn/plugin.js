// A save that starts during another takes that one's write for a stranger's, and offers to throw
// the learner's latest work away. Automatic saves are frequent here, so the two can meet.
{
  let saving = 0;

  const takeTurns = (context) => {
    const save = context.save.bind(context);
    let running = Promise.resolve();
    let waiting = null; // shared by all who ask, so that an open dialog builds up no queue
    let edited = false;
    context.model.contentChanged.connect(() => (edited = true));
    const start = () => {
      [waiting, edited] = [null, false];
      saving++;
      running = save().finally(() => saving--);
      // Older JupyterLabs, such as 4.1, count what was typed during a save as saved.
      return running.then(() => void (context.model.dirty ||= edited));
    };
    context.save = () => (waiting ??= running.then(start, start));
  };

  const seen = new WeakSet(); // two views of a file have one context
  const createNew = (_view, context) => {
    if (!seen.has(context)) takeTurns(context);
    seen.add(context);
  };

  // A true conflict is raised in mid-sentence, where the next space must not press "Overwrite".
  document.addEventListener("focusin", ({ target, relatedTarget }) => {
    const dialog = saving && target.matches(".jp-mod-warn") && target.closest(".jp-Dialog");
    if (dialog && !dialog.contains(relatedTarget)) dialog.querySelector(".jp-mod-reject")?.focus();
  });

  const plugin = {
    id: "saves-in-turn:plugin",
    autoStart: true,
    activate({ docRegistry }) {
      for (const editor of ["Notebook", "Editor"]) {
        docRegistry.addWidgetExtension(editor, { createNew });
      }
    },
  };

  // The container that JupyterLab loads an extension from. It imports nothing, so needs no build.
  (window._JUPYTERLAB ??= {})["saves-in-turn"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
