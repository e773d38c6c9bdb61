// Apart from the model's worker, so that the practice model stays quick while files are written and hashed.
import { expose } from 'comlink';
import { Downloader } from '../src/models/downloader';

expose(new Downloader());
