import { FileSearch, LayoutGrid } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { Boundary } from '../controls/Boundary';
import { TableButtons } from '../saving/TableButtons';
import { useRoute, type Route } from '../stores/route';
import { BackendAlert, BackendMenu } from './BackendMenu';
import { DisplayButtons } from './DisplayButtons';
import { NotebookBar, SaveAlert } from './NotebookBar';
import { NotebookPage } from './NotebookPage';
import { PageDrop } from './PageDrop';
import { SlideBar } from './SlideBar';
import { UpdateAlert } from './UpdateAlert';

const Gallery = lazy(() => import('./Gallery'));
const AnalysePage = lazy(() => import('./AnalysePage'));
const BenchmarkPage = lazy(() => import('./BenchmarkPage'));
const FollowPage = lazy(() => import('../cells/monitor/FollowPage'));

function Page(): ReactNode {
  const route = useRoute();
  switch (route.page) {
    case 'opening':
      return <main aria-busy />;
    case 'gallery':
      return <Gallery />;
    case 'analyse':
      return <AnalysePage />;
    case 'benchmark':
      return <BenchmarkPage />;
    case 'follow':
      return <FollowPage key={route.secret} secret={route.secret} />;
    case 'notebook':
      return <NotebookPage key={route.notebook.key} notebook={route.notebook} resumes={route.resumes} />;
    case 'problem':
      return (
        <main>
          <div className="empty">
            <h1>Nothing to open here</h1>
            <p role="alert">{route.message}</p>
            <a className="button" href="#/notebooks">
              See the lessons and your notebooks
            </a>
          </div>
        </main>
      );
  }
}

function Pages({ page }: { page: Route['page'] }): ReactNode {
  return (
    <nav className="grow" aria-label="Pages">
      <a href="#/notebooks" aria-current={page === 'gallery' ? 'page' : undefined}>
        <LayoutGrid />
        <span>
          Lessons<span className="if-room"> and notebooks</span>
        </span>
      </a>
      <a className="door-link" href="#/analyse" aria-current={page === 'analyse' ? 'page' : undefined}>
        <FileSearch />
        Analyse my run or rubric
      </a>
    </nav>
  );
}

const NO_NOTEBOOK = createStore<{ presenting?: number }>(() => ({}));

export function App(): ReactNode {
  const route = useRoute();
  const notebook = route.page === 'notebook' ? route.notebook : undefined;
  const slide = useStore(notebook?.store ?? NO_NOTEBOOK, (state) => state.presenting);
  return (
    <>
      <header className="top">
        <div className="row">
          <a className="brand" href="#/notebooks">
            <img src="icon.svg" alt="" />
            Rubric Lab
          </a>
          {notebook && slide !== undefined ? (
            <SlideBar notebook={notebook} slide={slide} />
          ) : (
            <>
              <Pages page={route.page} />
              {notebook && <NotebookBar key={notebook.key} notebook={notebook} />}
              <BackendMenu />
            </>
          )}
          <DisplayButtons />
        </div>
        <BackendAlert />
        <UpdateAlert />
        {notebook && <SaveAlert notebook={notebook} />}
      </header>
      <Boundary key={route.page} what="This page">
        <Page />
      </Boundary>
      <PageDrop />
      <TableButtons />
      <footer className="quiet">
        Nothing that you load leaves this browser, unless you connect a model server.{' '}
        <a href="THIRD-PARTY-NOTICES.txt" target="_blank">
          Open-source licences
        </a>
      </footer>
    </>
  );
}
