import { useSyncExternalStore, type ReactNode } from 'react';
import { Cell } from '../cells/Cell';
import { LESSONS } from '../lessons';
import { BackendAlert, BackendMenu } from './BackendMenu';
import { DisplayButtons } from './DisplayButtons';

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

export function App(): ReactNode {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const notebook = LESSONS.find(({ id }) => hash === `#/${id}`) ?? LESSONS[0];
  return (
    <>
      <header className="top">
        <div className="row">
          <span className="brand">
            <img src="icon.svg" alt="" />
            Rubric Lab
          </span>
          <nav className="grow" aria-label="Notebooks">
            {LESSONS.map(({ id, tab }) => (
              <a
                key={id}
                href={`#/${id}`}
                aria-current={id === notebook.id ? 'page' : undefined}
                onClick={() => scrollTo(0, 0)}
              >
                {tab}
              </a>
            ))}
          </nav>
          <BackendMenu />
          <DisplayButtons />
        </div>
        <BackendAlert />
      </header>
      <main key={notebook.id}>
        <div className="opening">
          <h1>{notebook.title}</h1>
          <p>{notebook.lede}</p>
        </div>
        {notebook.cells.map((cell, index) => (
          <Cell key={index} cell={cell} />
        ))}
      </main>
      <footer className="quiet">Nothing that you load leaves this browser, unless you connect a model server.</footer>
    </>
  );
}
