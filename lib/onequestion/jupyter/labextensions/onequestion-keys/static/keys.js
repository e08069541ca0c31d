// After a click or a double-click on a Markdown cell, JupyterLab is still in command mode, where
// the letters of an answer add, cut and convert cells. This file imports nothing, so it needs no
// build: its last lines are all that JupyterLab asks of a prebuilt extension.
(() => {
  const BLANK = /^\s*(\*(Double-click|Click) here[^*]*answer\.\*)?\s*$/; // see notebook/written.py
  const text = (cell) => cell.model.sharedModel.getSource();

  function startTyping(panel, cell) {
    panel.content.mode = "edit";
    cell.editor.focus();
    const end = cell.editor.getPositionAt(text(cell).length);
    cell.editor.setSelection({ start: BLANK.test(text(cell)) ? { line: 0, column: 0 } : end, end });
  }

  function onKey(panel, cell, event) {
    if (event.key.length !== 1 || event.ctrlKey || event.metaKey) return;
    const blank = BLANK.test(text(cell));
    if (cell.editor.hasFocus() ? !blank : cell.rendered && !blank) return;
    event.preventDefault();
    event.stopPropagation();
    cell.model.sharedModel.setSource((blank ? "" : text(cell)) + event.key);
    startTyping(panel, cell);
  }

  // A kernel knows only what has run. With each request to run, this sends it the lesson's cells,
  // so that a check can tell an answer that was edited or turned into text: see notebook/screen.py.
  const telling = new WeakSet();
  function tellKernel(panel) {
    const kernel = panel.sessionContext.session?.kernel;
    if (!kernel || telling.has(kernel)) return;
    telling.add(kernel);
    const { context } = panel; // which outlasts the panel, if there is a second view
    const send = kernel.requestExecute.bind(kernel);
    kernel.requestExecute = (content, dispose, metadata) => {
      const cells = Array.from(context.model.cells ?? [], ({ id, type, sharedModel, metadata }) => (
        { id, cell_type: type, source: sharedModel.getSource(), metadata }
      ));
      const isLesson = cells.some(({ source }) => source.includes("from onequestion"));
      const fits = isLesson && JSON.stringify(cells).length < 1e6; // pasted pictures may not
      const onequestion_screen = { name: context.localPath.split("/").pop(), cells };
      return send(content, dispose, fits ? { ...metadata, onequestion_screen } : metadata);
    };
  }

  // Two saves that overlap, such as the automatic one and Validate's, each take the other for
  // somebody else's change, and ask a student to choose between Overwrite and Reload.
  const queued = new WeakSet();
  function saveInTurn(context) {
    if (queued.has(context)) return;
    queued.add(context);
    const save = context.save.bind(context);
    let last = Promise.resolve();
    context.save = () => (last = last.then(save, save));
  }

  function activate(app) {
    function watch() {
      const panel = app.shell.currentWidget;
      if (!panel?.context?.model?.cells || !panel.sessionContext) return;
      panel.sessionContext.kernelChanged.connect(() => tellKernel(panel));
      tellKernel(panel);
      saveInTurn(panel.context);
    }
    app.shell.currentChanged?.connect(watch);
    app.restored.then(watch);

    function on(type, act) {
      const listener = (event) => {
        const panel = app.shell.currentWidget;
        const cell = panel?.content?.widgets?.find?.((each) => each.node.contains(event.target));
        if (cell?.model?.type === "markdown" && cell.model.getMetadata("nbgrader")?.solution) {
          act(panel, cell, event);
        }
      };
      window.addEventListener(type, listener, true);
    }
    on("click", (panel, cell) => BLANK.test(text(cell)) && startTyping(panel, cell));
    on("dblclick", (panel, cell) => cell.editor.hasFocus() || startTyping(panel, cell));
    on("keydown", onKey);
    // The progress table can read only what is saved.
    on("focusout", (panel, cell, event) => {
      if (event.target.isContentEditable && panel.context.model.dirty) panel.context.save();
    });
    // In a widget's menu the arrow keys would move to another cell.
    window.addEventListener("keydown", ({ target }) => {
      if (target.matches?.(".jupyter-widgets select")) target.dataset.lmSuppressShortcuts = "true";
    }, true);
  }

  const plugin = { id: "onequestion-keys:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["onequestion-keys"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
